// Text pasted from a word processor. Such characters are fine in a comment: “é”.
int main(void) {
    int price = 3 @ 4;  // error: bad-character
    int café = 1;       // error: bad-character
    return −1;          // error: bad-character
}
