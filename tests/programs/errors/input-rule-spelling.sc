#pragma secc input bids one_rwo  // error: bad-directive
#pragma secc input one_row       // error: bad-directive
input private int bids[];

int main(void) {}
