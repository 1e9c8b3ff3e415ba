#!/bin/sh
# One file a ballot. A sum needs no oracle, so the official's key stays offline until the end.
# This keeps ballots from the counter and no more: it does not check who voted, or that the count is
# complete. The counter sees a second row, but not a second vote from a voter's own tool. To rule
# that out, test each ballot's sum in the program, which takes an oracle.
set -eu

mkdir official counter counter/ballots
secc keygen -o official/election
secc build tally.sc --key official/election.pub -o tally.sce

# Voters run one of these, or open ballot.html.
secc form tally.sce -o ballot.html
secc encrypt tally.sce --set ballots=0,1,0 -o counter/ballots/1.enc
secc encrypt tally.sce --set ballots=1,0,0 -o counter/ballots/2.enc
secc encrypt tally.sce --set ballots=0,1,0 -o counter/ballots/3.enc

# The official gets the totals, and never the ballots.
secc exec tally.sce counter/ballots/ -o official/totals.enc
secc decrypt tally.sce official/totals.enc --key official/election.key
