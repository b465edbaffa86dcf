"""The parts of a report, and the SECHEAP_OPTIONS that they compare."""

PARTS = ["peers", "startup", "entropy", "defences", "backends", "levels", "pauses", "compiling"]
PROFILES = ["profile=fast", "", "profile=strict"]
SWEPT_PROGRAMS = ["lua", "python"]
LEVELS = [f"level-{level}" for level in ("calls", "writes", "all")]
BUILT_PROGRAMS = ["containers", "pipeline", "duktape", "png", "jpeg"]
COMPILED_PROGRAMS = ["containers", "duktape", "png"]

BARE = "entropy_bits=0:guard_percent=0:check_calls=0:zero_small=0"
DEFENCES = [
    "entropy_bits=9",
    "guard_percent=10",
    "check_calls=1",
    "zero_small=1",
    "spare_percent=12",
    "check_neighbours=1",
    "zero_on_free=1",
    "quarantine_kib=4096",
    "check_mismatch=1",
    "check_calls=1:check_stack=1",
]
SWEEPS = {
    "entropy": [f"entropy_bits={bits}" for bits in (0, 4, 7, 9, 12, 16)],
    # The last setting of an option wins.
    "defences": [BARE, *(f"{BARE}:{defence}" for defence in DEFENCES)],
    "backends": [
        "",
        "backend=server",
        "backend=shadow",
        "backend=shadow:shadow_level=4",
        "sweep=1",
    ],
}
