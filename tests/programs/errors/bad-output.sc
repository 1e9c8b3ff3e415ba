struct mixed {
    private int secret;
    int unqualified;
    output int field;  // error: bad-output
};
struct pair {
    private int secret;
    int unqualified;
};

output int unqualified;            // error: bad-output
output struct pair partly;         // error: bad-output
output open int *pointer;          // error: bad-output
input output private int rows[];   // error: bad-output
output private int fine[] = {1, 2};

int main(void) {
    output private int local;  // error: bad-output
    return 0;
}
