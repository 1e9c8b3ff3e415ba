extern int elsewhere;
int missing(int x);
int never_called(int x);

int main(void) {
    int a = missing(1);  // error: undefined
    return elsewhere;    // error: undefined
}
