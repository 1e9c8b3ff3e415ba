private int main(void) {  // error: bad-main
    return 0;
}
