"""What a key holder can read in a result file, with no help from `secc decrypt`."""

import base64
import json


def _decrypter(key_file):
    key = json.loads(key_file.read_text())
    p, q = (int.from_bytes(base64.urlsafe_b64decode(key[name] + "==")) for name in "pq")
    n, phi = p * q, (p - 1) * (q - 1)

    def decrypt(ciphertext):
        plaintext = (pow(ciphertext, phi, n * n) - 1) // n * pow(phi, -1, n) % n
        return plaintext - n if plaintext > n // 2 else plaintext

    return decrypt


def values_in(results, key_file):
    """Each value: whole if it is open, and in brackets, in the bits of its format, if it is not."""
    decrypt = _decrypter(key_file)
    values = []
    for record in map(json.loads, results.read_text().splitlines()):
        if "value" not in record:
            continue
        if "open" in record:
            values.append(record["open"])
            continue
        modulus, is_signed = 1 << record["value"] // 8 % 256, record["value"] & 4
        lowest = -modulus // 2 if is_signed else 0
        values.append(f"[{(decrypt(int(record['v'])) - lowest) % modulus + lowest}]")
    return values
