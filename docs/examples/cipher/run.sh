#!/bin/sh
# One owner has a cipher's key and another a block. The host encrypts the block, and sees neither.
# Work on bits is what -O3 is for.
set -eu

secc keygen -o holder
secc build -O3 tea.sc --key holder.pub -o tea.sce
secc encrypt tea.sce --set key=0,0,0,0 -o key.enc
secc encrypt tea.sce --set block=0,0 -o block.enc
secc exec tea.sce key.enc block.enc -o result.enc --oracle 'secc oracle --key holder.key'
secc decrypt tea.sce result.enc --key holder.key
