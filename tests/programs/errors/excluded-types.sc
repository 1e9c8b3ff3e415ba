union word {  // error: union
    int whole;
    char bytes[4];
};

typedef struct flags flags;
struct flags {
    unsigned ready : 1;  // error: bit-field
};

struct packet {
    int length;
    char payload[];  // error: variable-length-array
};

int sum(int count, ...) {  // error: variadic
    return count;
}

static int indirect(void) { return sum(1, 2); }
static int (*const table[])(void) = {indirect};

int main(void) {
    union word word;
    flags *state;
    void (*leave)(int) = exit;  // error: function-pointer
    return sizeof(struct packet) + table[0]();
}
