declare void @secc.exit(i32)

define internal i32 @twice(i32 %x) {  ; removes: @twice
  %sum = add i32 %x, %x
  ret i32 %sum
}

define void @secc.start() {
entry:
  br label %loop
loop:
  %power = phi i32 [ 1, %entry ], [ %next, %loop ]  ; removes: phi
  %next = call i32 @twice(i32 %power)
  %again = icmp slt i32 %next, 5
  br i1 %again, label %loop, label %end
end:
  call void @secc.exit(i32 %next)  ; adds: @secc.exit(i32 8)
  ret void
}
