int main(void) {
    int n = 3;
    goto inside;   // error: goto
    goto nowhere;  // error: undeclared
    while (n--) {
    inside:
        n--;
    }
    switch (n) {
        case 0:
            while (n--) {
                case 1:  // error: goto
                    n--;
            }
    }
inside:  // error: redeclared
    return 0;
}
