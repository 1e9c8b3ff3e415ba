int main(void) {
    int n = 0;
    switch (n) {
        case 'A': break;
        case 65: break;  // error: duplicate-case
        default: break;
        default: break;  // error: duplicate-case
    }
    return 0;
}
