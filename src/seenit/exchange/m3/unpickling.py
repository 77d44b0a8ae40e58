"""Reads a pickle as plain data. Nothing that it names is imported, built or called.

Python's own unpickler, even with `find_class` shut, allocates whatever a file declares and hashes keys of any depth.
"""

import io
import pickletools
import re
import struct
from dataclasses import dataclass
from typing import Any

from seenit.errors import InputError

# A graph of half an hour takes some 70 MB, nearly all of it vectors, and 150,000 steps.
MOST_BYTES, MOST_STEPS = 2 << 30, 10_000_000
GRAPH, NODE = "VideoGraph", "VideoGraph.Node"

_ALLOWED = {
    (module, name)
    for modules, names in {
        "mmagent.videograph videograph": f"{GRAPH} {NODE}",
        "builtins __builtin__": "getattr object list set frozenset dict int long float bytes",
        "collections": "defaultdict OrderedDict",
        "copyreg copy_reg": "_reconstructor",
        "_codecs": "encode",
        "numpy": "ndarray dtype",
        "numpy.core.multiarray numpy._core.multiarray": "_reconstruct scalar",
        "numpy.core.numeric numpy._core.numeric": "_frombuffer",
    }.items()
    for module in modules.split()
    for name in names.split()
}
_OPCODES = {opcode.code.encode("latin-1"): opcode for opcode in pickletools.opcodes}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_LITERAL = re.compile(r"(?:SHORT_)?(?:BIN)?(?:INT|LONG|FLOAT|STRING|UNICODE|BYTES|BYTEARRAY)\d?")
_LITERALS = {opcode.name for opcode in pickletools.opcodes if _LITERAL.fullmatch(opcode.name)}
# Vectors are made anew, so they are passed over.
# They are floats on their way into a list, in binary with any frame's header among them, or as text.
_VECTOR = re.compile(rb"(?:\((?:[G\x95].{8})++e|F[^\n]{1,32}\na)++", re.S)
_NUMBERS = {"i2": "h", "i4": "i", "i8": "q", "u1": "B", "u4": "I", "u8": "Q", "f2": "e", "f4": "f", "f8": "d"}
_LONGEST_SCALAR, _LONGEST_KEY, _LONGEST_NAME = 10_000, 4, 100


@dataclass(frozen=True)
class _Name:
    name: str


@dataclass(eq=False, repr=False, slots=True)
class Instance:
    """Stands for a graph, a node, or an array or dtype of NumPy's."""

    kind: str
    arguments: tuple[Any, ...] = ()
    state: Any = None

    def get(self, attribute: str) -> Any:
        return self.state.get(attribute) if isinstance(self.state, dict) else None


def unpickled(data: bytes) -> Any:
    """Sets come back as lists, and lists of floats empty. The result may hold itself, and be of any depth."""
    try:
        return _Machine(data).run()
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OverflowError, struct.error) as error:
        raise InputError("it is not a pickle, or it is cut off or damaged") from error


class _Machine:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._stack: list[Any] = []
        self._marked: list[list[Any]] = []
        self._memo: dict[int, Any] = {}

    def run(self) -> Any:
        file = io.BytesIO(self._data)
        for _ in range(MOST_STEPS):
            if vector := _VECTOR.match(self._data, file.tell()):
                file.seek(vector.end())
            opcode = _OPCODES[file.read(1)]
            if opcode.name == "STOP":
                return self._stack.pop()
            self._step(opcode.name, opcode.arg.reader(file) if opcode.arg else None)
        raise InputError(f"it is over the limit of {MOST_STEPS:,} values, vectors aside")

    def _step(self, opcode: str, argument: Any) -> None:
        stack = self._stack
        match opcode:
            case "MEMOIZE":
                self._memo[len(self._memo)] = stack[-1]
            case "PUT" | "BINPUT" | "LONG_BINPUT":
                if not 0 <= argument < len(self._data):
                    raise ValueError
                self._memo[argument] = stack[-1]
            case "MARK":
                self._marked.append(stack)
                self._stack = []
            case "APPEND" | "APPENDS" | "ADDITEMS":
                items = self._popped(1 if opcode == "APPEND" else None)
                list.extend(self._stack[-1], items)
            case "SETITEM" | "SETITEMS":
                entries = _entries(self._popped(2 if opcode == "SETITEM" else None))
                dict.update(self._stack[-1], entries)
            case "BUILD":
                state = stack.pop()
                if not isinstance(stack[-1], Instance):
                    raise InputError("it is refused: it alters something that is no part of a memory graph")
                stack[-1].state = state
            case "POP" | "POP_MARK":
                self._popped(1 if opcode == "POP" and stack else None)
            case "PROTO" | "FRAME" | "READONLY_BUFFER":
                pass
            case _:
                value = self._value(opcode, argument)
                self._stack.append(value)

    def _value(self, opcode: str, argument: Any) -> Any:
        match opcode:
            case _ if opcode in _LITERALS:
                return None if isinstance(argument, int) and argument.bit_length() > 64 else argument
            case "GET" | "BINGET" | "LONG_BINGET":
                return self._memo[argument]
            case "NONE" | "NEWTRUE" | "NEWFALSE":
                return _CONSTANTS[opcode]
            case "DUP":
                return self._stack[-1]
            case "EMPTY_LIST" | "EMPTY_SET" | "LIST" | "FROZENSET":
                return self._popped(0 if opcode.startswith("EMPTY") else None)
            case "EMPTY_DICT" | "DICT":
                return _entries(self._popped(None if opcode == "DICT" else 0))
            case "EMPTY_TUPLE" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                return tuple(self._popped(0 if opcode == "EMPTY_TUPLE" else int(opcode[-1])))
            case "TUPLE":
                return tuple(self._popped(None))
            case "GLOBAL" | "STACK_GLOBAL":
                return _named(*(argument.split(" ", 1) if argument else self._popped(2)))
            case "REDUCE" | "NEWOBJ":
                return _made(*self._popped(2))
            case "INST":
                return _made(_named(*argument.split(" ", 1)), tuple(self._popped(None)))
        raise InputError(f"it is not a memory graph's pickle: none has the instruction {opcode}")

    def _popped(self, count: int | None) -> list[Any]:
        """With None, all since the last mark."""
        if count is None:
            items, self._stack = self._stack, self._marked.pop()
            return items
        return [self._stack.pop() for _ in range(count)][::-1]


def _entries(items: list[Any]) -> dict[Any, Any]:
    """Without those whose key is more than a plain value or a few of them, which could take for ever to hash."""

    def is_plain(key: Any) -> bool:
        parts = key if isinstance(key, tuple) and len(key) <= _LONGEST_KEY else [key]
        return all(isinstance(part, int | float | str | None) for part in parts)

    return {key: value for key, value in zip(items[::2], items[1::2], strict=True) if is_plain(key)}


def _named(module: Any, name: Any) -> _Name:
    if not (isinstance(module, str) and isinstance(name, str)):
        raise TypeError
    if (module, name) not in _ALLOWED:
        raise _refusal(f"{module}.{name}")
    return _Name(name)


def _refusal(name: str) -> InputError:
    return InputError(f"it is refused: it names {name[:_LONGEST_NAME]!a}, which is no part of a memory graph")


def _made(maker: Any, arguments: Any) -> Any:
    """What would stand for the result of this call."""
    if not (isinstance(maker, _Name) and isinstance(arguments, tuple)):
        raise TypeError
    match maker.name, arguments:
        case "getattr", (_Name(owner), str(attribute)):  # How protocols under 4 name a class within a class.
            if (name := f"{owner}.{attribute}") != NODE:
                raise _refusal(name)
            return _Name(NODE)
        case ("_reconstructor", (_Name(kind), *_)) | (kind, ()) if kind in (GRAPH, NODE):
            return Instance(kind)
        case "dtype" | "_reconstruct" | "_frombuffer", _:
            return Instance(maker.name, arguments)
        case "scalar", (Instance("dtype", (str(code), *_), (_, str(order), *_)), bytes() | str() as raw):
            return _scalar(code, ">" if order == ">" else "<", raw)
        case "defaultdict" | "OrderedDict", () | (_Name(),):
            return {}
        case "set" | "frozenset", (list(members),):
            return members
        case "encode", (str(text), "latin1"):  # How protocols under 3 hold bytes. The text does as well.
            return text
        case "bytes", ():
            return b""
    raise InputError(f"it is refused: it calls {maker.name} as no memory graph does")


def _scalar(code: str, order: str, raw: bytes | str) -> Any:
    """An id, a clip's number or a weight may be one of NumPy's."""
    if len(raw) > _LONGEST_SCALAR:
        return None
    raw = raw.encode("latin-1") if isinstance(raw, str) else raw
    if code.startswith("U"):
        return raw.decode("utf-32-be" if order == ">" else "utf-32-le", "ignore")
    return struct.unpack(order + _NUMBERS[code], raw)[0] if code in _NUMBERS else None
