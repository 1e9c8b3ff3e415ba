@unused = global [1 x i64] zeroinitializer  ; removes: @unused
declare i32 @secc.input(i32, i1)

define void @secc.start(i1 %again) {
entry:
  %read = call i32 @secc.input(i32 0, i1 true)  ; keeps: %read
  br label %loop
loop:
  %circular = phi i32 [ %read, %entry ], [ %next, %loop ]  ; removes: %circular
  %next = add i32 %circular, 1
  br i1 %again, label %loop, label %end
end:
  ret void
}
