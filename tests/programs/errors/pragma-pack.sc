_Pragma("pack(1)")  // error: unsupported
#pragma pack(1)     // error: unsupported

int main(void) { return 0; }
