static int one(void) { return 1; }

int main(void) {
    long (*wrong)(int) = (long (*)(int))one;
    return wrong(2);  // fault
}
