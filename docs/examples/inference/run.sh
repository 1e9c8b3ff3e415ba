#!/bin/sh
# A clinic wants a patient's risk from a model that a laboratory keeps to itself. The laboratory is
# the host, and learns nothing of the patient. The clinic keeps its key in a vault, and learns one
# bit, though enough such bits would let it copy any model. Each folder stands for a machine.
set -eu

mkdir vault clinic laboratory
secc keygen -o vault/clinic
secc build risk.sc --key vault/clinic.pub -o clinic/risk.sce
secc encrypt clinic/risk.sce --set patient=61,140,31 -o clinic/patient.enc
cp clinic/risk.sce clinic/patient.enc model.json laboratory/

# Between machines the oracle's command would be `ssh vault secc oracle --key clinic.key`.
(cd laboratory && secc exec risk.sce patient.enc --input model.json -o answer.enc \
  --oracle 'cd ../vault && secc oracle --key clinic.key')
secc decrypt clinic/risk.sce laboratory/answer.enc --key vault/clinic.key
