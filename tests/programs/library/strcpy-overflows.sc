#include <string.h>
input private char name[4];
int main(void) {
    char small[3];
    strcpy(small, name);  // fault
}
