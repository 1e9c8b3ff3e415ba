"""Reads what a host gives the key holder, as docs/oracle.md and docs/formats.md describe it."""

import io
from dataclasses import dataclass

from tests.driver.paillier import records_of

GREETING_BYTES = 76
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

    def __init__(self, key):
        self.slots = []
        self.randomness = []  # Of each ciphertext.
        self.shape = []
        self._key = key

    def _decrypt(self, ciphertext):
        self.randomness.append(ciphertext % self._key.n)
        return self._key.decrypt(ciphertext)

    def _unpack(self, ciphertext, bounds):
        self.slots += slots_of(self._decrypt(ciphertext), bounds, self._key)
        self.shape.append(tuple(bounds))


def messages_of(sent):
    """The kind and the content of each."""
    stream = io.BytesIO(sent[GREETING_BYTES:])
    while kind := stream.read(1):
        yield kind.decode(), stream.read(int.from_bytes(stream.read(4), "big"))


def steps_on_shares(sent):
    """All that is plain to the key holder: the steps that name slots, and the others' sizes."""
    return [(kind, body if kind in "ZLTCV" else len(body)) for kind, body in messages_of(sent)]


class RequestView(View):
    """Of what a host has sent to its oracle, in a run on ciphertexts."""

    def __init__(self, sent, key):
        super().__init__(key)
        self.letters = set()  # Of the requests.
        for kind, payload in messages_of(sent):
            self.shape.append((kind, len(payload)))
            if kind == "B":
                self._read_batch(io.BytesIO(payload))

    @staticmethod
    def _count(stream):
        return int.from_bytes(stream.read(4), "big", signed=True)

    def _list(self, stream, item_size=1):
        return tuple(self._count(stream) for _ in range(item_size * self._count(stream)))

    def _read_ciphertext(self, stream, bounds):
        size = ((self._key.n**2).bit_length() + 63) // 64 * 8
        self._unpack(int.from_bytes(stream.read(size), "big"), bounds)

    def _read_batch(self, stream):
        for bounds in [self._list(stream) for _ in range(self._count(stream))]:
            self._read_ciphertext(stream, bounds)
        parts = {
            b"S": [self._count, self._list, self._list],
            b"F": [self._count, self._list],
            b"V": [self._count, self._count],
            b"P": [lambda stream: self._list(stream, 3)],
        }
        for _ in range(self._count(stream)):
            letter = stream.read(1)
            self.letters.add(letter.decode())
            self.shape.append((letter, *(read(stream) for read in parts[letter])))


class ResultView(View):
    """Of a result file. `values` are its private values with their products added, unreduced."""

    def __init__(self, text, key):
        super().__init__(key)
        self.values = []
        sums, products = [], 0
        for record in records_of(text)[1:-1]:
            ciphertext = int(record.pop("v", 0))
            self.shape.append(record)
            if "factors" in record:
                self._unpack(ciphertext, record["factors"])
            elif ciphertext:
                half = key.n // 2
                self.values.append((self._decrypt(ciphertext) + products + half) % key.n - half)
                products = 0
            elif "products" in record:
                products = sum(self._term(sums, *term) for term in record["products"])
                sums.append(products)

    def _term(self, sums, *numbers):
        *names, weight = numbers
        if len(names) == 1:
            return weight * sums[names[0]]
        return weight * self.slots[names[0]].value * self.slots[names[1]].value
