// Each mistake is reported once, and parsing goes on after it.
int semicolon(void) {
    int a = 1  // error: syntax
    return a;
}

int parenthesis(int a) {
    if (a > 1 {  // error: syntax
        return 1;
    }
    return 0;
}

int operand(int a) {
    return a * ;  // error: syntax
}

int main(void) {
    bound(8) while (operand(1)) {}  // error: syntax
    return 0;
}
