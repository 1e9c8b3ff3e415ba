uint8_t first;  // error: undeclared
uint8_t second;

int main(void) { return 0; }
