union word { int whole; char bytes[4]; };
struct wide { char tooMany : 9; };                   // error: bad-declaration
struct open_ended { int n; char text[]; int last; }; // error: bad-declaration
input private union word given;                      // error: bad-input
private __int128 secret = 5;                         // error: bad-initializer

int main(void) {
    struct { unsigned ready : 1; } flags;
    union word word = {1, 2};                        // error: bad-initializer
    struct word other;                               // error: undeclared
    unsigned *ready = &flags.ready;                  // error: not-assignable
    return _Generic(1, long: 0);                     // error: type-mismatch
}
