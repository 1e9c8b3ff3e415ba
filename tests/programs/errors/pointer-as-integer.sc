int main(void) {
    int word = 1;
    long address = (long)&word;           // error: pointer-cast
    long page = (long)&word / 4096 % 2;   // error: pointer-cast
    return -(long)&word & 3;
}
