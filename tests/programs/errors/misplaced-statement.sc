int main(void) {
    int n = 0;
    if (n) break;  // error: misplaced-statement
    switch (n) {
        case 0: continue;  // error: misplaced-statement
    }
    default:  // error: misplaced-statement
    return 0;
}
