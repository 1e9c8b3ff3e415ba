#!/bin/sh
# A kernel in plain C, made private by options and measured at three key sizes. This writes
# study.csv and the chart study.svg. docs/research.md explains each option.
set -eu

secc bench sort.c --private data --private-output --g embedded --bits 64,128,256 -o study
cut -d, -f1,4,5 study.csv
