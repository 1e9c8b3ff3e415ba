struct point {
    int x, y;
};

int three[2] = {1, 2, 3};        // error: bad-initializer
int far[2] = {[2] = 1};          // error: bad-initializer
char word[3] = "four";           // error: bad-initializer
int bare[2] = 0;                 // error: bad-initializer
struct point extra = {1, 2, 3};  // error: bad-initializer
struct point slot = {[0] = 1};   // error: bad-initializer
typedef int number = 1;          // error: bad-initializer

int main(void) { return 0; }
