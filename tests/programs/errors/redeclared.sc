int count = 1;
int count = 2;  // error: redeclared

struct pair {
    int a;
    int a;  // error: redeclared
};

int scale(open int x);
int scale(private int x) { return 2 * x; }  // error: redeclared

enum colour { RED };
enum alert { RED };  // error: redeclared

int main(void) {
    int i = 0;
    long i = 1;  // error: redeclared
    return 0;
}
