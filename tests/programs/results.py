"""What a key holder can read in a result file, by docs/formats.md and with no help from `secc`."""

import base64
import json
import struct
import subprocess
import zlib

IS_PRIVATE, IS_SIGNED = 1, 4
SEED_BYTES = 16
PAD_PART_BITS = 32


class _Key:
    def __init__(self, key_file):
        key = json.loads(key_file.read_text())
        p, q = (int.from_bytes(base64.urlsafe_b64decode(key[name] + "==")) for name in "pq")
        self.n, self._phi = p * q, (p - 1) * (q - 1)

    def decrypt(self, ciphertext):
        return pow(ciphertext, self._phi, self.n**2) // self.n * pow(self._phi, -1, self.n) % self.n


class _Bits:
    def __init__(self, data):
        self._rest = int.from_bytes(data, "little")

    def take(self, count):
        self._rest, taken = divmod(self._rest, 1 << count)
        return taken


def _stream(seed, bits):
    key = seed.to_bytes(SEED_BYTES, "little").hex()
    command = ["openssl", "enc", "-aes-128-ctr", "-K", key, "-iv", "00" * SEED_BYTES]
    zeros = bytes(bits // 8 + 1)
    return _Bits(subprocess.run(command, input=zeros, capture_output=True, check=True).stdout)


def _unpacked(record):
    if "sealed" not in record:
        return [record]
    bits = _Bits(base64.b64decode(record["sealed"]))
    if "layout" not in record:
        return [record | {"number": bits.take(record["bits"])}]
    layout = struct.iter_unpack("<iI", zlib.decompress(base64.b64decode(record["layout"])))
    return [
        {"value": operand, "bits": n, "number": bits.take(n)} if n else {"print": operand}
        for operand, n in layout
    ]


def records_in(results):
    """One for each that shares a line, too. An item of `bits` has them as its `number`."""
    _header, *lines = map(json.loads, results.read_text().splitlines())
    return [record for line in lines for record in _unpacked(line)]


def _decrypt(records, key):
    """Gives every private item its plain `number`."""
    stream = None
    for record in records:
        if "seed" in record:
            seed = key.decrypt(int.from_bytes(base64.b64decode(record["seed"])))
            stream = _stream(seed, sum(each.get("bits", 0) for each in records))
        elif "v" in record:
            record["number"] = key.decrypt(int(record["v"]))
        elif "bits" in record and record.get("value", IS_PRIVATE) & IS_PRIVATE:
            record["number"] -= stream.take(record["bits"])


def _remove_pad(values, parts, key):
    seed = sum(part % (1 << PAD_PART_BITS) << PAD_PART_BITS * at for at, part in enumerate(parts))
    widths = [each.get("bits", key.n.bit_length() + 64) for each in values]
    stream = _stream(seed, sum(widths))
    for value, width in zip(values, widths, strict=True):
        value["number"] -= stream.take(width)


def _shown(record, key):
    if "open" in record:
        return record["open"]
    code, number = record["value"], record["number"]
    whole = 1 << record["bits"] if "bits" in record else key.n
    number = (number + whole // 2) % whole - whole // 2
    modulus = 1 << code // 8 % 256
    lowest = -modulus // 2 if code & IS_SIGNED else 0
    number = (number - lowest) % modulus + lowest
    return f"[{number}]" if code & IS_PRIVATE else str(number)


def values_in(results, key_file):
    """Each value, in the bits of its format; one that is private stands in brackets."""
    key, records = _Key(key_file), records_in(results)
    _decrypt(records, key)
    values = [each for each in records if "value" in each]
    if parts := [each["number"] for each in records if "pad" in each]:
        _remove_pad(values, parts, key)
    return [_shown(each, key) for each in values]
