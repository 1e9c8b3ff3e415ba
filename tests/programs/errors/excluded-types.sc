struct packet {
    char payload[];  // error: variable-length-array
};

int sum(int count, ...) {  // error: variadic
    return count;
}

static int indirect(void) { return sum(1, 2); }
static int (*const table[])(void) = {indirect};

int main(void) {
    void (*leave)(int) = exit;  // error: function-pointer
    return sizeof(struct packet) + table[0]();
}
