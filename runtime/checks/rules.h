// Every rule that a row of calls.def may name. A rule is a class with
//
//     template <class Entry> static Result run(Facts, Function, Arguments...);
//
// which checks the call, and ends it through the function that it is given.
#pragma once

#include "checks/declared.h"
#include "checks/print_into.h"
