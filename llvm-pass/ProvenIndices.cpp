#include "ProvenIndices.h"

#include "Accesses.h"
#include "Objects.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace secheap {

void excuseProvenIndices(Function &F, Level Chosen, FunctionAnalysisManager &Analyses) {
  for (Instruction &I : instructions(F)) {
    MemoryAccesses Accesses = plainAccessesOf(I, Chosen);
    if (Accesses.size() != 1)
      continue;
    Value *Address = Accesses.front().Address;
    Value *Base = getUnderlyingObject(Address);
    uint64_t Size = declaredSize(*Base, F.getDataLayout());
    if (Size < Accesses.front().Bytes || Address->stripInBoundsConstantOffsets() == Base)
      continue;
    ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    const SCEV *Offset =
        Evolution.getMinusSCEV(Evolution.getSCEV(Address), Evolution.getSCEV(Base));
    if (!isa<SCEVCouldNotCompute>(Offset) &&
        Evolution.getUnsignedRangeMax(Offset).ule(Size - Accesses.front().Bytes))
      I.setNoSanitizeMetadata();
  }
}

} // namespace secheap
