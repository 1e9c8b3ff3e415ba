// The syntax of secure C.
//
// Tokens come from our preprocessor, so the grammar has no lexer rules. It also covers the parts of
// C that secure C leaves out, so that the semantic checks can refuse each by name.
//
// No decision needs more than two tokens, but for a typedef name in a declarator's parentheses. That
// keeps parsing linear and start-up short, and is why operators form flat lists here, and get their
// precedence as the AST is built.
grammar SecureC;

tokens {
  Identifier,
  TypedefName, // An identifier that names a type where it stands.
  LabelName,   // An identifier that starts a statement and stands before a colon.
  Number,
  Character,
  String,
  Stray        // What no rule takes, such as `#`.
}

// Declarations

externalDeclaration : declared=declaration | ';' ;

declaration
  : assertion=staticAssertion
  | base=specifiers
    ( declarators+=initDeclarator (body=block | (',' declarators+=initDeclarator)* ';') | ';' )
  ;

staticAssertion : '_Static_assert' '(' condition=conditional (',' message=strings)? ')' ';' ;

initDeclarator : declared=declarator ('=' value=initializer)? ;

// A typedef name is the type only if no other type came first; after that it is a declared name.
specifiers
  : modifiers+=modifier*
    ( ( typedefName=TypedefName | record=recordSpecifier | enumeration=enumSpecifier
      | '__secc_typeof' '(' model=assignment ')' // For our headers.
      )
      modifiers+=modifier*
    | words+=typeWord (words+=typeWord | modifiers+=modifier)*
    )
  ;

modifier
  : 'typedef' | 'extern' | 'static' | 'auto' | 'register' | 'inline' | '_Noreturn'
  | 'input' | 'output' | qualifier
  ;

qualifier : 'const' | 'volatile' | 'restrict' | 'private' | 'open' ;

typeWord
  : 'void' | '_Bool' | 'char' | 'short' | 'int' | 'long' | 'signed' | 'unsigned'
  | 'float' | 'double' | '_Complex' | '__int128'
  ;

recordSpecifier : ('struct' | 'union') (tag=name body=recordBody? | body=recordBody) ;

recordBody : '{' (members+=member | assertions+=staticAssertion | ';')* '}' ;

member : base=specifiers (fields+=field (',' fields+=field)*)? ';' ;

field : declared=declarator (':' width=conditional)? | ':' width=conditional ;

enumSpecifier : 'enum' (tag=name body=enumBody? | body=enumBody) ;

enumBody : '{' enumerators+=enumerator (',' enumerators+=enumerator)* ','? '}' ;

enumerator : declared=name ('=' value=conditional)? ;

// This covers abstract declarators too, which have no name.
declarator : pointers+=pointer+ direct=directDeclarator? | direct=directDeclarator ;

pointer : '*' qualifiers+=qualifier* ;

directDeclarator
  : (declared=name | '(' inner=declarator ')' | abstract=declaratorSuffix)
    suffixes+=declaratorSuffix*
  ;

declaratorSuffix : array=arraySuffix | '(' (parameters+=parameter (',' parameters+=parameter)*)? ')' ;

arraySuffix : '[' ('static' | qualifier)* (length=assignment | '*')? ']' ;

parameter : type=typeName | '...' ;

typeName : base=specifiers declared=declarator? ;

name : Identifier | TypedefName ;

initializer : value=assignment | list=initializerList ;

initializerList : '{' (items+=initializerItem (',' items+=initializerItem)* ','?)? '}' ;

initializerItem : (designators+=designator+ '=')? value=initializer ;

designator : '[' index=conditional ('...' last=conditional)? ']' | '.' fieldName=name ;

// Statements

block : '{' items+=blockItem* '}' ;

// In a block a label is an item of its own, so it may stand before a declaration or a closing brace.
blockItem : declared=declaration | mark=label | action=statement ;

substatement : labels+=label* action=statement ;

statement
  : compound=block
  | branch=ifStatement
  | selection=switchStatement
  | loop=loopStatement
  | jump=jumpStatement
  | value=expression ';'
  | ';'
  ;

ifStatement : 'if' '(' condition=expression ')' then=substatement ('else' otherwise=substatement)? ;

switchStatement : 'switch' '(' value=expression ')' body=substatement ;

loopStatement
  : 'while' '(' condition=expression ')' body=loopBody
  | 'do' body=loopBody 'while' '(' condition=expression ')' ';'
  | 'for' '(' (declared=declaration | setup=expression? ';') condition=expression? ';'
    step=expression? ')' body=loopBody
  ;

loopBody : ('bound' '(' limit=expression ')')? action=substatement ;

jumpStatement
  : ('break' | 'continue' | 'return' value=expression? | 'goto' (target=name | '*' expression)) ';'
  ;

label : ('case' value=conditional ('...' last=conditional)? | 'default' | LabelName) ':' ;

// Expressions

expression : operands+=assignment (commas+=',' operands+=assignment)* ;

assignment
  : target=conditional
    ( op=('=' | '*=' | '/=' | '%=' | '+=' | '-=' | '<<=' | '>>=' | '&=' | '^=' | '|=')
      value=assignment
    )?
  ;

conditional
  : operands+=operand
    ( operators+=( '*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '<' | '>' | '<=' | '>=' | '=='
                 | '!=' | '&' | '^' | '|' | '&&' | '||' )
      operands+=operand
    )*
    (question='?' ifTrue=expression? ':' ifFalse=conditional)?
  ;

// A cast, a compound literal or a unary expression.
operand
  : '(' type=typeName ')' (list=initializerList suffixes+=postfix* | converted=operand)
  | plain=unary
  ;

unary
  : ('++' | '--' | '&' | '*' | '+' | '-' | '~' | '!') prefixed=operand
  | ('sizeof' | '_Alignof') ('(' type=typeName ')' list=initializerList? | measured=unary)
  | '&&' name
  | base=primary suffixes+=postfix*
  ;

postfix
  : '[' index=expression ']'
  | '(' (arguments+=assignment (',' arguments+=assignment)*)? ')'
  | ('.' | '->') fieldName=name
  | '++'
  | '--'
  ;

primary
  : Identifier | Number | Character | text=strings
  | '(' (inner=expression | statements=block) ')'
  | '_Generic' '(' control=assignment (',' associations+=association)+ ')'
  ;

association : (type=typeName | 'default') ':' value=assignment ;

strings : pieces+=String+ ;
