# The order of the runtime's code and data, as the linker scripts shared.ld and archive.ld.
#
# A fault in a file's pages maps the 64 KiB around it, and most of the runtime is checks that any
# one program never calls. So what nearly every process uses comes first and together. These lists
# affect only speed and memory. To see what they miss, run a short program under
#   perf record -e page-faults -c 1 -d

# What start-up, malloc, free and fork run or read.
set(common_sources
    bind/attach bind/find_libc bind/fork bind/hooks bind/operators bind/own_copies bind/patch
    bind/rebind bind/side_libraries bind/standing bind/start
    os/clock os/libc os/memory os/module os/process os/sealed os/segments os/stack_range
    os/syscall os/threads
    options/host_file options/parser options/scanner options/table
    report/log report/suppressed
    base/* map/freed_large map/lookup map/metadata map/page_map defences/allocator
    heap/address_space heap/arena heap/arena_choice heap/guards heap/heap heap/large*
    heap/reclaim heap/run heap/seed heap/slab heap/thread_cache heap/wipe
    entry/allocate entry/malloc entry/malloc_derived entry/passed_on)

# What each process runs at its exit, in files that it otherwise leaves alone.
set(exit_functions checkAtExit settleFrees printStatsIfAsked)

# What the common checks call, and the operators of C++.
set(common_helpers
    checks/judged checks/print checks/print_into checks/print_quickly checks/stream checks/verdict
    entry/new)

# The functions of libc that a shell and the usual small tools call.
set(common_checks
    access open openat read write stat fstat lstat fcntl ioctl pipe getcwd getenv
    memcpy memmove memset memcmp memchr mempcpy memrchr rawmemchr
    strlen strcmp strncmp strchr strrchr strcpy stpcpy strdup strspn strcspn strpbrk
    strchrnul strstr strtol strtoimax strtoumax qsort pthread_mutex_init
    sigaction sigprocmask sigemptyset sigfillset sigaddset execve wait3 waitpid
    setlocale textdomain bindtextdomain dcgettext getopt_long mbrtowc mbsinit
    statfs fopen getdelim __getdelim fwrite fwrite_unlocked fputs_unlocked puts
    __printf_chk __fprintf_chk __snprintf_chk __vsnprintf_chk)

# What only backend=shadow runs stands apart at the front. Its checks are named by
# checks::Lookups::Shadowed, which is 2.
set(SECHEAP_COMMON_CODE "    *.dir/shadow/*.cpp.o(.text .text.*)\n")
foreach(name IN LISTS common_checks)
  string(LENGTH ${name}Row length)
  string(APPEND SECHEAP_COMMON_CODE "    *(.text._Z*4rows${length}${name}Row*7LookupsE2E*)\n")
endforeach()
# The heap's tables stand in headers, so any object may supply them.
set(SECHEAP_COMMON_CONSTANTS "    *(.rodata._ZN7secheap4heap*)\n")
string(APPEND SECHEAP_COMMON_CONSTANTS "    *.dir/shadow/shadow.cpp.o(.rodata .rodata.*)\n")
# The linker merges strings, and may keep this copy of the options' words.
string(APPEND SECHEAP_COMMON_CONSTANTS "    *.dir/entry/stats.cpp.o(.rodata .rodata.*)\n")
foreach(name IN LISTS exit_functions)
  string(APPEND SECHEAP_COMMON_CODE "    *(.text.*${name}*)\n")
endforeach()
foreach(source IN LISTS common_sources common_helpers)
  string(APPEND SECHEAP_COMMON_CODE "    *.dir/${source}.cpp.o(.text .text.*)\n")
  string(APPEND SECHEAP_COMMON_CONSTANTS "    *.dir/${source}.cpp.o(.rodata .rodata.*)\n")
endforeach()
string(APPEND SECHEAP_COMMON_CODE "    *(.text.*judgeNextOption* .text.*judgeRow* .text.*judgeAll*)\n")
foreach(name IN LISTS common_checks)
  # Whatever is instantiated for a function has its row in its mangled name. What is cold
  # lies in .text.unlikely, and stays behind.
  string(LENGTH ${name}Row length)
  set(row "4rows${length}${name}Row")
  string(APPEND SECHEAP_COMMON_CODE "    *(.text.secheap_checked_${name} .text._Z*${row}*)\n")
  string(APPEND SECHEAP_COMMON_CONSTANTS "    *(.rodata.*${row}*)\n")
endforeach()

configure_file(shared.ld.in shared.ld @ONLY)
configure_file(archive.ld.in archive.ld @ONLY)
