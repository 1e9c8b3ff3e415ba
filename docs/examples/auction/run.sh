#!/bin/sh
# A sealed-bid auction. A notary holds the key, and an auctioneer is the host. Neither learns a bid,
# but for the price, which is the second highest.
set -eu

mkdir notary auctioneer auctioneer/bids
secc keygen -o notary/sale
secc build auction.sc --key notary/sale.pub -o auction.sce

# Files are malleable: a bidder who gets hold of another's can copy the bid and flip a bit of it,
# unread. So each goes to the auctioneer over a private channel.
secc encrypt auction.sce --set bids=300 -o auctioneer/bids/1.enc
secc encrypt auction.sce --set bids=520 -o auctioneer/bids/2.enc
secc encrypt auction.sce --set bids=410 -o auctioneer/bids/3.enc

(cd auctioneer && secc exec ../auction.sce bids/ -o result.enc \
  --oracle 'cd ../notary && secc oracle --key sale.key')
secc decrypt auction.sce auctioneer/result.enc --key notary/sale.key
