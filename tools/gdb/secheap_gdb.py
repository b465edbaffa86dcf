"""SecHeap's commands for gdb: `secheap block`, `secheap watch` and `secheap gcore`.

They call nothing in the program, and need neither symbols nor debug information. The
runtime's notes lead to its records (runtime/map/debugger.h), whose layout is that of runtime/map/.
"""

from __future__ import annotations

import mmap
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import gdb

# runtime/map/debugger.h
NOTE_FORMAT = "<III8si"
NOTE_BASE = 0x47440100
PAGE_MAP, FREED_LARGE, FREED_LARGE_COUNT, CARVINGS, OTHER_INDEX = range(1, 6)

# runtime/include/secheap/inline_abi.h and runtime/map/page_map.h
LEAF_SHIFT, CHUNK_SHIFT, MAGIC_SHIFT = 31, 16, 35
LEAF_ROWS = 1 << (LEAF_SHIFT - CHUNK_SHIFT)
ROW_BYTES = 16
TABLE_BYTES = 128
UNUSED_AT, FREED_AT, FOREIGN_AT, ROOT_AT = (
    LEAF_ROWS * ROW_BYTES + index * TABLE_BYTES for index in range(4)
)

# runtime/map/slot_table.h: classSize, isInaccessible, holdsObjects, origin, first and slotSize.
TABLE_FORMAT = "<8xI20x?x?29xQQQ"
UNUSABLE, FREE, CARVED, LEAST_LIVE = 2, 3, 8, 16
HELD_BY = {
    5: " It is in quarantine, or is being freed or resized.",
    6: " It awaits a sweep.",
    7: " A sweep has found a pointer to it.",
}

LEAST_SLOT = 16
REMEMBERED_LARGE = 128
CARVING_BUCKETS = 1 << 14
WORD = (1 << 64) - 1


def read(layout: str, address: int) -> tuple[int, ...]:
    memory = gdb.selected_inferior().read_memory(address & WORD, struct.calcsize(layout))
    return struct.unpack(layout, memory)


def word_at(address: int) -> int:
    return read("<Q", address)[0]


def bytes_of(count: int) -> str:
    return "1 byte" if count == 1 else f"{count} bytes"


def relative_to(address: int, start: int, size: int, what: str) -> str:
    if address < start:
        place = f"{bytes_of(start - address)} before"
    elif address < start + size:
        place = f"{bytes_of(address - start)} inside"
    else:
        place = f"{bytes_of(address - start - size)} after"
    return f"is {place} {what} of {bytes_of(size)} at {start:#x}."


def is_aarch64() -> bool:
    return "aarch64" in gdb.selected_inferior().architecture().name()


def address_of(expression: str) -> int:
    if not expression.strip():
        raise gdb.GdbError("This command needs an address.")
    value = gdb.parse_and_eval(expression)
    in_place = gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION, gdb.TYPE_CODE_FUNC
    if value.type.strip_typedefs().code in in_place:
        value = value.address
    if value is None:
        raise gdb.GdbError("That value has no address.")
    return int(value) & (WORD >> 8 if is_aarch64() else WORD)  # AArch64 ignores the top byte.


def page_size() -> int:
    found = re.search(r"AT_PAGESZ\D+(\d+)", gdb.execute("info auxv", to_string=True))
    return int(found[1]) if found else mmap.PAGESIZE


@dataclass
class Slot:
    start: int
    size: int
    state: int
    end: int  # Of its block, if that is live.
    is_large: bool
    is_inaccessible: bool


class Heap:
    """The records of one copy of the runtime."""

    def __init__(self, variables: dict[int, int]) -> None:
        self.variables = variables
        self.map = variables[PAGE_MAP]

    def has_other_index(self) -> bool:
        return word_at(self.variables[OTHER_INDEX]) != 0

    def look_up(self, address: int) -> tuple[int, int]:
        """The address's table, and the index of its state there."""
        if address >> (48 if is_aarch64() else 47):
            return self.map + FOREIGN_AT, 0
        leaf = self.map + word_at(self.map + ROOT_AT + (address >> LEAF_SHIFT) * 8)
        row = leaf + (address >> CHUNK_SHIFT) % LEAF_ROWS * ROW_BYTES
        origin, magic, from_foreign = read("<IIq", row)
        index = (address - origin) % (1 << 32) * magic >> MAGIC_SHIFT
        return self.map + FOREIGN_AT + from_foreign * 4, index

    def live_slot_at(self, address: int) -> Slot | None:
        slot = self.slot_in(*self.look_up(address))
        return slot if slot and slot.state >= LEAST_LIVE else None

    def is_beside_live_block(self, address: int) -> bool:
        """The heap itself writes canaries only while a block is not live."""
        slot = self.live_slot_at(address)
        return bool(slot and not slot.start <= address < slot.end)

    def describe_neighbour(self, address: int) -> str:
        """For an address with no block of its own: the nearest live one within a page, if any."""
        for distance in range(0, page_size() + LEAST_SLOT, LEAST_SLOT):
            for near in (address - distance, address + distance):
                if slot := self.live_slot_at(near & WORD):
                    size = slot.end - slot.start
                    return " It " + relative_to(address, slot.start, size, "a live block")
        return ""

    def describe(self, address: int) -> str | None:
        """None if the address is not in this heap."""
        table, index = self.look_up(address)
        if table == self.map + FOREIGN_AT:
            freed = self.freed_large(address)
            return freed and f"{freed} The heap has given that memory back."
        if table == self.map + UNUSED_AT:
            return "is in the heap, where no block has been." + self.describe_neighbour(address)
        if table == self.map + FREED_AT:
            return self.freed_large(address) or "is in the heap, where all blocks have been freed."
        slot = self.slot_in(table, index)
        return self.describe_in(slot, address) if slot else None

    @staticmethod
    def slot_in(table: int, index: int) -> Slot | None:
        class_size, is_inaccessible, holds_objects, origin, first, size = read(TABLE_FORMAT, table)
        if holds_objects:
            return None
        (state,) = read("<i", table + TABLE_BYTES - 4 + index * 4)
        start = first + index * size
        return Slot(start, size, state, origin + state, class_size == 0, bool(is_inaccessible))

    def describe_in(self, slot: Slot, address: int) -> str:
        if slot.state >= LEAST_LIVE:
            return self.describe_live(slot, slot.end - slot.start, address)
        if slot.state == CARVED:
            place = self.describe_live(slot, self.carved_size(slot.start), address)
            return f"{place} The program has carved the block into pieces."
        held = HELD_BY.get(slot.state, "")
        if slot.is_large:
            return (self.freed_large(address) or "is beside a freed large block.") + held
        if slot.state == UNUSABLE:
            place = "is in a guard page, or in a slot that is never used."
            return place + self.describe_neighbour(address)
        if slot.state >= FREE:
            return relative_to(address, slot.start, slot.size, "a freed slot") + held
        place = relative_to(address, slot.start, slot.size, "an unused slot")
        return place + self.describe_neighbour(address)

    @staticmethod
    def describe_live(slot: Slot, size: int, address: int) -> str:
        place = relative_to(address, slot.start, size, "a live block")
        end = slot.start + size
        if slot.is_inaccessible or (slot.is_large and address >= end + -end % page_size()):
            return f"{place} It is in a guard page."
        return place

    def carved_size(self, start: int) -> int:
        bucket = ((start * 0x9E3779B97F4A7C15 & WORD) >> 32) % CARVING_BUCKETS
        carving = word_at(word_at(self.variables[CARVINGS]) + bucket * 8)
        seen = set()
        while carving and carving not in seen:
            seen.add(carving)
            carving, its_start, size = read("<QQQ", carving)
            if its_start == start:
                return size
        raise gdb.GdbError(f"The record of the block at {start:#x} is being changed.")

    def freed_large(self, address: int) -> str | None:
        count = word_at(self.variables[FREED_LARGE_COUNT])
        for age in range(min(count, REMEMBERED_LARGE)):
            entry = self.variables[FREED_LARGE] + (count - 1 - age) % REMEMBERED_LARGE * 24
            negated, size = read("<QQ", entry)
            start = -negated & WORD
            if start <= address <= start + size:
                return relative_to(address, start, size, "a freed block")
        return None


def find_heaps() -> list[Heap]:
    if gdb.selected_inferior().pid == 0:
        raise gdb.GdbError("There is neither a process nor a core.")
    files = gdb.execute("info files", to_string=True)
    sections = re.findall(r"(0x\w+) - (0x\w+) is \.note\.secheap\.gdb\b", files)
    heaps = []
    for start, end in dict.fromkeys(sections):
        variables = {}
        step = struct.calcsize(NOTE_FORMAT)
        for note in range(int(start, 16), int(end, 16), step):
            _, _, kind, _, distance = read(NOTE_FORMAT, note)
            variables[kind - NOTE_BASE] = note + step - 4 + distance
        if not variables.keys() >= set(range(PAGE_MAP, OTHER_INDEX + 1)):
            raise gdb.GdbError("This script is of another release of SecHeap than the runtime.")
        heaps.append(Heap(variables))
    if not heaps:
        raise gdb.GdbError("SecHeap's runtime is not loaded.")
    return heaps


def describe(address: int) -> str:
    heaps = find_heaps()
    for heap in heaps:
        if place := heap.describe(address):
            return place
    if any(heap.has_other_index() for heap in heaps):
        raise gdb.GdbError("The process has backend=shadow, whose blocks this cannot look up.")
    return "is not in SecHeap's heap." + "".join(heap.describe_neighbour(address) for heap in heaps)


def stored_segments(core: BinaryIO) -> Iterator[tuple[int, int, int]]:
    """The file offset, the address and the size of each writable segment that has contents."""
    headers_at, sections_at, header_bytes, count = struct.unpack("<32xQQ6xHH", core.read(58))
    if count == 0xFFFF:  # PN_XNUM: the real number is in the first section's header.
        core.seek(sections_at)
        (count,) = struct.unpack("<44xI", core.read(48))
    for index in range(count):
        core.seek(headers_at + index * header_bytes)
        kind, flags, offset, address, size = struct.unpack("<IIQQ8xQ", core.read(40))
        if kind == 1 and flags & 2 and size:  # PT_LOAD, PF_W
            yield offset, address, size


def readable_parts(address: int, size: int, page: int) -> Iterator[tuple[int, bytes | None]]:
    """Covers a range in order. A page that cannot be read has None."""
    if size <= 1 << 20:
        try:
            yield address, bytes(gdb.selected_inferior().read_memory(address, size))
            return
        except gdb.MemoryError:
            if size <= page:
                yield address, None
                return
    half = max(size // 2 // page, 1) * page
    yield from readable_parts(address, half, page)
    yield from readable_parts(address + half, size - half, page)


def complete_core(path: str) -> int:
    """Writes what gcore has left out: it gives up a mapping at its first guard marker."""
    page = page_size()
    guards = 0
    with open(path, "r+b") as core:
        for offset, start, size in stored_segments(core):
            for address, data in readable_parts(start, size, page):
                if data is None:
                    guards += 1
                    continue
                core.seek(offset + address - start)
                if core.read(len(data)) != data:
                    core.seek(offset + address - start)
                    core.write(data)
    return guards


@contextmanager
def plain_errors() -> Iterator[None]:
    """gdb prints a GdbError without a traceback."""
    try:
        yield
    except (gdb.error, OSError) as failure:
        raise gdb.GdbError(str(failure)) from None


class SecHeapCommand(gdb.Command):
    """Commands for a program that runs with SecHeap."""

    def __init__(self) -> None:
        super().__init__("secheap", gdb.COMMAND_DATA, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError(f'Undefined secheap command: "{argument}". Try "help secheap".')
        gdb.execute("help secheap")


class SecHeapBlockCommand(gdb.Command):
    """Name the heap block around an address.
    Usage: secheap block EXPRESSION"""

    def __init__(self) -> None:
        super().__init__("secheap block", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        with plain_errors():
            address = address_of(argument)
            print(f"{address:#x} {describe(address)}")


class OverflowWatchpoint(gdb.Breakpoint):
    def __init__(self, address: int) -> None:
        super().__init__(f"*(char *){address:#x}", gdb.BP_WATCHPOINT)
        self.watched = address

    def stop(self) -> bool:
        # The runtime moves from run to run, and before it is loaded no block is live.
        try:
            heaps = find_heaps()
        except gdb.GdbError:
            return False
        if not any(heap.is_beside_live_block(self.watched) for heap in heaps):
            return False
        print(f"{self.watched:#x} {describe(self.watched)}")
        return True


class SecHeapWatchCommand(gdb.Command):
    """Stop when a byte changes while it lies beside a live block, as a canary's does.
    Usage: secheap watch EXPRESSION
    The heap's own stores, and those inside other blocks that have the address, pass."""

    def __init__(self) -> None:
        super().__init__("secheap watch", gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        with plain_errors():
            address = address_of(argument)
            describe(address)  # It fails where no lookup can work.
            OverflowWatchpoint(address)


class SecHeapGcoreCommand(gdb.Command):
    """Save a core file with all of the heap, which gcore loses behind guard markers.
    Usage: secheap gcore [FILE]
    The default is core.PID."""

    def __init__(self) -> None:
        super().__init__("secheap gcore", gdb.COMMAND_FILES, gdb.COMPLETE_FILENAME)

    def invoke(self, argument: str, from_tty: bool) -> None:
        path = os.path.expanduser(argument.strip() or f"core.{gdb.selected_inferior().pid}")
        with plain_errors():
            gdb.execute(f"gcore {path}", to_string=True)
            guards = complete_core(path)
        print(f"Saved {path} with the whole heap. {guards} unreadable pages are zeroes in it.")


SecHeapCommand()
SecHeapBlockCommand()
SecHeapWatchCommand()
SecHeapGcoreCommand()
