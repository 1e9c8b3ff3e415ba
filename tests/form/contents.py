"""Reads a `.enc` file of inputs by docs/formats.md alone, sealed or not."""

import base64
import math
import subprocess

from tests.driver.paillier import records_of


def types_of(declaration):
    """Whether each value is private, its bits, and whether it is signed."""
    kind = declaration["type"]
    if kind == "struct":
        element = [each for field in declaration["fields"] for each in types_of(field)]
    elif kind in ("float", "double") and "precision" not in declaration:
        element = [(declaration["private"], 32 if kind == "float" else 64, True)]
    elif kind == "double":
        element = [(declaration["private"], 49 + declaration["precision"], True)]
    else:
        bits = 1 if kind == "bool" else int(kind.strip("uint_"))
        element = [(declaration["private"], bits, kind.startswith("int"))]
    return element * math.prod(declaration["shape"])


def bit_taker(data):
    position = 0

    def take(count):
        nonlocal position
        first, position = position, position + count
        word = int.from_bytes(data[first // 8 : position // 8 + 1], "little")
        return (word >> first % 8) % 2**count

    return take


def unsealed(header, records, key):
    seed = key.decrypt(int.from_bytes(base64.b64decode(records[0]["seed"]), "big"))
    data = b"".join(base64.b64decode(record["sealed"]) for record in records[1:])
    aes = ["openssl", "enc", "-aes-128-ctr", "-K", seed.to_bytes(16, "little").hex()]
    stream = subprocess.check_output([*aes, "-iv", "0" * 32], input=bytes(len(data)))
    take, take_pad = bit_taker(data), bit_taker(stream)
    for declaration in header["inputs"]:
        for is_private, bits, is_signed in types_of(declaration):
            value = take(bits) ^ (take_pad(bits) if is_private else 0)
            yield is_private, value - 2**bits if is_signed and value >> bits - 1 else value


def contents_of(text, key):
    """The header, and each value with whether it was encrypted."""
    header, *records, _ = records_of(text)
    if header.get("sealed"):
        return header, list(unsealed(header, records, key))

    def value_of(record):
        if "open" in record:
            return False, int(record["open"])
        number = key.decrypt(int(record["v"]))
        return True, number - key.n if 2 * number > key.n else number

    return header, [value_of(record) for record in records]
