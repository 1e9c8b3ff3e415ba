"""Reads what a host has sent to its oracle, as docs/oracle.md describes it, with the secret key."""

import io
from dataclasses import dataclass

GREETING_BYTES = 76
POINT_BYTES = 32
MASK_MARGIN = 42
NO_BOUND = -1


@dataclass
class Slot:
    value: int
    size: int  # How many values it could hold.


def slots_of(plaintext, bounds, key):
    for bound in bounds:
        size = key.n if bound == NO_BOUND else 2 ** (bound + MASK_MARGIN)
        plaintext, value = divmod(plaintext, size)
        yield Slot(value, size)
    assert plaintext == 0, "a value has outgrown its pack"


class View:
    """All that the key holder can decrypt, and all that is plain to it."""

    def __init__(self, sent, key):
        self.slots = []
        self.randomness = []  # Of each ciphertext.
        self.shape = []
        self._key = key
        stream = io.BytesIO(sent[GREETING_BYTES:])
        while kind := stream.read(1):
            payload = stream.read(self._count(stream))
            self.shape.append((kind, len(payload)))
            {b"Q": self._read_open, b"B": self._read_blind}[kind](io.BytesIO(payload), len(payload))

    @staticmethod
    def _count(stream):
        return int.from_bytes(stream.read(4), "big", signed=True)

    def _read_ciphertext(self, stream, bounds):
        size = ((self._key.n**2).bit_length() + 63) // 64 * 8
        ciphertext = int.from_bytes(stream.read(size), "big")
        self.randomness.append(ciphertext % self._key.n)
        self.slots += slots_of(self._key.decrypt(ciphertext), bounds, self._key)
        self.shape.append(tuple(bounds))

    def _read_open(self, stream, size):
        while stream.tell() < size:
            for _ in range(1 + self._count(stream) + self._count(stream)):
                self._read_ciphertext(stream, [NO_BOUND])

    def _read_blind(self, stream, _size):
        stream.read(POINT_BYTES)
        for _ in range(self._count(stream)):
            bounds = [self._count(stream) for _ in range(self._count(stream))]
            self._read_ciphertext(stream, bounds)
