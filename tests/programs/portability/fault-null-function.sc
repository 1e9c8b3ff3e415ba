static int one(void) { return 1; }

int main(void) {
    int (*table[2])(void) = {one};
    int sum = table[0]();
    return sum + table[1]();  // fault
}
