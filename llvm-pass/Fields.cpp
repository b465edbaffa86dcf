#include "Fields.h"

#include "CheckHelpers.h"
#include "Classify.h"
#include "GroupTable.h"
#include "Handover.h"
#include "InlineLookup.h"
#include "OptOut.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace secheap {

CallBase *asFieldMarker(Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == handover::FieldMarker && Call->arg_size() == 2 ? Call
                                                                                       : nullptr;
}

/// clang takes a marker's result to be aligned for its type, which a packed member is not.
static void forgetAlignment(Value &Pointer) {
  for (Use &U : Pointer.uses()) {
    if (isa<GetElementPtrInst>(U.getUser()))
      forgetAlignment(*U.getUser());
    else if (auto *Call = dyn_cast<CallBase>(U.getUser()); Call && Call->isArgOperand(&U))
      Call->removeParamAttr(Call->getArgOperandNo(&U), Attribute::Alignment);
    else if (auto *Load = dyn_cast<LoadInst>(U.getUser()); Load && !Load->isAtomic())
      Load->setAlignment(Align(1));
    else if (auto *Store = dyn_cast<StoreInst>(U.getUser());
             Store && !Store->isAtomic() && Store->getPointerOperand() == &Pointer)
      Store->setAlignment(Align(1));
  }
}

static void collectAccesses(Value &Pointer, Level Chosen, MemoryAccesses &Found) {
  for (User *By : Pointer.users()) {
    if (isa<GetElementPtrInst>(By))
      collectAccesses(*By, Chosen, Found);
    else if (isa<LoadInst, StoreInst>(By))
      for (const MemoryAccess &Access : plainAccessesOf(*cast<Instruction>(By), Chosen))
        if (Access.Address == &Pointer && !optsOutOfAccesses(*Access.At->getFunction()))
          Found.push_back(Access);
  }
}

void checkIndexedFields(Module &M) {
  Function *Marker = M.getFunction(handover::FieldMarker);
  if (!Marker)
    return;
  GroupTable Groups(M);
  for (User *U : Marker->users()) {
    CallBase *Call = asFieldMarker(U);
    if (!Call || !mayCallRuntime(*Call->getFunction()))
      continue;
    MemoryAccesses Accesses;
    collectAccesses(*Call, levelOf(M), Accesses);
    const StaticObject Field{abi::BoundKind::Field, Call, 1, Call->getArgOperand(1), Call, 0};
    for (const MemoryAccess &Access : Accesses) {
      IRBuilder<> Builder(Access.At);
      Value *Address = Builder.CreatePtrToInt(Access.Address, Builder.getInt64Ty());
      startColdPath(
          emitLeaves(emitBounds(Field, Builder), Address, Builder.getInt64(Access.Bytes), Builder),
          Builder);
      emitColdCall(Groups.add(0, static_cast<int64_t>(Access.Bytes), {{Access, 0}}, Field.Kind),
                   Field, Access.Address, Builder);
    }
  }
  Groups.finish();
}

bool removeFieldMarkers(Module &M) {
  Function *Marker = M.getFunction(handover::FieldMarker);
  if (!Marker)
    return false;
  for (User *U : make_early_inc_range(Marker->users())) {
    if (CallBase *Call = asFieldMarker(U)) {
      forgetAlignment(*Call);
      Call->replaceAllUsesWith(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
  }
  if (Marker->use_empty())
    Marker->eraseFromParent();
  return true;
}

} // namespace secheap
