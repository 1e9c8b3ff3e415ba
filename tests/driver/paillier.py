"""Textbook Paillier and the `.enc` layout, so that a test can study or forge files on its own."""

import base64
import hashlib
import json
import secrets


def number_of(text):
    return int.from_bytes(base64.urlsafe_b64decode(text + "=="), "big")


class Key:
    def __init__(self, key_file):
        self.p, self.q = number_of(key_file["p"]), number_of(key_file["q"])
        self.n = self.p * self.q

    def encrypt(self, plaintext):
        square = self.n**2
        return (1 + self.n * plaintext) * pow(secrets.randbelow(self.n), self.n, square) % square

    def decrypt(self, ciphertext):
        """From 0 to N - 1."""
        phi = (self.p - 1) * (self.q - 1)
        return pow(ciphertext, phi, self.n**2) // self.n * pow(phi, -1, self.n) % self.n


def records_of(text):
    return [json.loads(line) for line in text.splitlines()]


def ciphertexts_of(text):
    return [int(record["v"]) for record in records_of(text) if "v" in record]


def with_ciphertexts(text, ciphertexts):
    """A `.enc` file with other ciphertexts, under a checksum that holds."""
    records = records_of(text)[:-1]
    places = [record for record in records if "v" in record]
    for record, ciphertext in zip(places, ciphertexts, strict=True):
        record["v"] = str(ciphertext).zfill(len(record["v"]))
    return with_end_mark(records)


def with_end_mark(records):
    lines = [json.dumps(record) for record in records]
    end = json.dumps({"end": hashlib.sha256("".join(lines).encode()).hexdigest()})
    return "".join(line + "\n" for line in [*lines, end])
