"""What two runs of a program, on shares and on ciphertexts, must have in common."""

from tests.harness.process import require
from tests.harness.secc import scratch_folder
from tests.steering.tape import Image

CELLS = ("shares", "ciphertexts")
REQUESTS = ("g_calls", "sign_tests", "products", "splits")
EXTRA_ROUND_TRIPS = 3  # of shares, besides one for each layer of open factors


def factor_layers(secc, key, program, inputs):
    with scratch_folder() as folder:
        secc("build", *program, "--key", key.with_suffix(".pub"), "-o", folder / "p.sce").expect()
        return Image((folder / "p.sce").read_text()).factor_layers(inputs)


def require_alike(shares, ciphertexts, count_layers):
    """Takes their statistics. Counting the layers is slow, and so is left until it matters."""
    for name in REQUESTS:
        counts = shares[name], ciphertexts[name]
        require(counts[0] == counts[1], f"shares and ciphertexts count {name} {counts}")
    extra = shares["round_trips"] - ciphertexts["round_trips"]
    if extra > EXTRA_ROUND_TRIPS:
        layers = count_layers()
        require(
            extra <= EXTRA_ROUND_TRIPS + layers,
            f"shares take {extra} more round trips, with {layers} layers of open factors",
        )
