#pragma secc input nobody one_row  // error: bad-input
#pragma secc input stated one_row  // error: bad-input
#pragma secc input text one_row    // error: bad-input
#pragma secc input list one_hot    // error: bad-input
#pragma secc input named one_hot   // error: bad-input
#pragma secc input stated one_hot
input private int stated[3], list[];
input private char text[];
input private struct { char name[4]; int vote; } named[];

int main(void) {}
