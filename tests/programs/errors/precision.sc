#pragma secc precision 41  // error: bad-directive
#pragma secc precision 16
#pragma secc precision 24  // error: bad-directive

int main(void) { return 0; }
