struct point {
    int x, y;
};

input int unqualified;            // error: bad-input
input private int preset = 3;     // error: bad-input
input struct point spot;          // error: bad-input
input open int *pointer;          // error: bad-input

int main(void) {
    input private int local;  // error: bad-input
    return 0;
}
