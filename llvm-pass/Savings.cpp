#include "Savings.h"

#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace secheap {

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): LLVM's options register themselves.
static cl::bits<Saving> Without(
    "secheap-without", cl::Hidden, cl::CommaSeparated, cl::desc("Savings to do without"),
    cl::values(clEnumValN(Saving::Sizes, "sizes", "bounds from a visible allocation"),
               clEnumValN(Saving::Sharing, "sharing", "one lookup for each origin"),
               clEnumValN(Saving::Merging, "merging", "one check for constant offsets"),
               clEnumValN(Saving::Loops, "loops", "one test for a counted loop"),
               clEnumValN(Saving::Renewal, "renewal", "lookups that outlast calls"),
               clEnumValN(Saving::Outlining, "outlining", "a call for a check that runs rarely")));

bool uses(Saving Which) { return !Without.isSet(Which); }

} // namespace secheap
