union word {  // error: union
    int whole;
    char bytes[4];
};

struct flags {
    unsigned ready : 1;  // error: bit-field
};

struct packet {
    int length;
    char payload[];  // error: variable-length-array
};

typedef int (*comparison)(int, int);  // error: function-pointer

int apply(int step(int), int x);  // error: function-pointer

int sum(int count, ...) {  // error: variadic
    return count;
}

int main(void) {
    int n = 4;
    int scratch[n];  // error: variable-length-array
    return 0;
}
