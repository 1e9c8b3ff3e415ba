#define private  // error: reserved-word

int main(void) { return 0; }
