#!/bin/sh
# A clinic knows its patients' conditions, and an insurer what its members claimed. For each
# condition, how many patients claimed 1,000 or more? The true counts are 16 for asthma, 10 for
# diabetes, 9 for gout and 1 for lupus. Groups of under ten stay hidden, and the rest get noise.
#
# - Host and key holder learn the lengths of both tables. The key holder also reads the output.
# - Each count has noise for epsilon = 1, provided that no patient has two rows. Each run draws new
#   noise, and so spends epsilon again.
# - Which groups are shown follows from the true counts, so the whole is NOT differentially private.
#   For that, list the conditions in the program, add noise to every count, and hide by the noisy one.
set -eu

# The author tries it unencrypted, where a seed makes the noise repeatable.
secc run --plain --seed 1 study.sc --input patients=clinic.csv --input claims=insurer.csv

# In the real run each owner encrypts its own table, and nobody knows the noise.
secc keygen -o study
secc build study.sc --key study.pub -o study.sce
secc encrypt study.sce --input patients=clinic.csv -o clinic.enc
secc encrypt study.sce --input claims=insurer.csv -o insurer.enc
secc exec study.sce clinic.enc insurer.enc -o results.enc --oracle 'secc oracle --key study.key'
secc decrypt study.sce results.enc --key study.key > results.txt
