// A program that needs G anyway sends zeros after the end of a private string.
#include <stdio.h>

input private signed char text[6];
input private unsigned char lines[][3];
input private int cut;
input open int most;

int main(void) {
    printf("%s\n", text);          // sends: 6 [104] [105] [0] [0] [0] [0]
    printf("%s\n", text + 3);      // sends: 3 [-7] [0] [0]
    printf("%.1s%s\n", text, text + 5 - 1);  // sends: 1 [104] 2 [0] [0]
    printf("%.*s\n", most, text);  // sends: 1 1 [104]
    printf("%.*s\n", -most, text + 1);  // sends: -1 5 [105] [0] [0] [0] [0]
    for (size_t i = 0; i < countof(lines); i++)
        printf("%s|", lines[i]);  // sends: 3 [0] [0] [0] 3 [97] [98] [0]

    char word[] = "abcd";
    word[cut] = 0;
    puts(word);  // sends: 5 [97] [0] [0] [0] [0]

    // A sum that wraps to 0 ends a string too.
    char shifted[3];
    for (int i = 0; i < 3; i++) shifted[i] = lines[0][1] + 55 + i;
    puts(shifted);  // sends: 3 [-1] [0] [0]
}
