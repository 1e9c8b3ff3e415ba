#!/bin/sh
# Three clinics each keep a table of patients, in their own way. They want the mean and the variance
# of a blood pressure, and the size of each risk group. Nobody is to see another's rows.
set -eu

secc keygen -o study
secc build study.sc --key study.pub -o study.sce
mkdir inbox
secc encrypt study.sce --input patients=north.csv -o inbox/north.enc
secc encrypt study.sce --input patients=south.csv -o inbox/south.enc
secc encrypt study.sce --input patients=west.json -o inbox/west.enc

secc exec study.sce inbox -o results.enc --list-rows - --oracle 'secc oracle --key study.key'
secc decrypt study.sce results.enc --key study.key --json
