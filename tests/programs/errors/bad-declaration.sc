short long mixed;         // error: bad-declaration
void nothing;             // error: bad-declaration
int empty[-1];            // error: bad-declaration
int grid[2][];            // error: bad-declaration
static extern int twice;  // error: bad-declaration
int row(void)[3];         // error: bad-declaration

struct node {
    struct node next;  // error: bad-declaration
};

int main(void) {
    int unsized[];  // error: bad-declaration
    return 0;
}
