struct door {
    int open;  // error: reserved-word
};

static int twice(int input) {  // error: reserved-word
    return 2 * input;
}

int main(void) {
    int bound = 10;   // error: reserved-word
    int private = 1;  // error: reserved-word
    return twice(bound + private);
}
