define i32 @secc.start(i32 %x, i32 %y) {
  %sum = add nsw i32 %x, undef     ; adds: add i32 %x, 0
  %quotient = sdiv i32 %sum, %y    ; removes: sdiv i32 %sum, %y
  %shifted = shl i32 %quotient, 3  ; keeps: shl i32 %quotient, 3
  ret i32 %shifted
}
